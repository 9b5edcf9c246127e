import type { Colony } from "./colony";
import { draw } from "./random";
import { RULES } from "./rules";

const FOOD_PER_DEATH = 8;
const FIREWOOD_PER_DEATH = 3;

/** Plays one day of work, meals and growth, and turns the calendar. */
export function passDay(c: Colony) {
  const { season, workers } = c;
  const ration = RULES.rations[c.ration];
  const plotless = Math.max(0, workers.farm - c.buildings.farm * RULES.plotsPerFarm);
  const farmers = workers.farm - plotless * (1 - RULES.forage);
  c.day++;
  c.waste.plotlessDays += plotless;
  c.food += farmers * RULES.harvest[season] * c.weather * ration.work;
  c.wood += workers.wood * RULES.woodPerDay * ration.work;
  c.stone += workers.stone * RULES.stonePerDay * ration.work;
  if (!build(c, workers.build * ration.work)) c.waste.idleBuilderDays += workers.build;

  c.food = consume(c, c.food, c.people * ration.food, "hunger");
  c.waste.foodSpoiled += Math.max(0, c.food - c.foodRoom);
  c.food = Math.min(c.food, c.foodRoom);
  if (season === "winter") c.wood = consume(c, c.wood, c.people * RULES.firewood, "cold");
  else grow(c, ration.settlers);

  if (c.season !== season) {
    c.weather = Math.round(draw(c.skies, 80, 120)) / 100;
    c.tell({ kind: "season" });
  }
}

/** Reports whether there was anything to work on. */
function build(c: Colony, work: number): boolean {
  const project = c.queue[0];
  if (!project) {
    c.waste.emptyQueueDays++;
    return false;
  }
  if (!project.paid) {
    const { wood, stone } = RULES.buildings[project.building];
    if (c.wood < wood || c.stone < stone) {
      c.waste.unpaidDays++;
      return false;
    }
    if (work === 0) return true;
    c.wood -= wood;
    c.stone -= stone;
    project.paid = true;
  }
  project.workLeft -= work;
  if (project.workLeft <= 0) {
    c.queue.shift();
    c.buildings[project.building]++;
    if (c.buildings.beacon === RULES.buildings.beacon.limit) c.litOn ??= c.day;
    c.tell({ kind: "built", building: project.building });
  }
  return true;
}

/** Returns what is left of a stock. A shortfall adds up to deaths. */
function consume(c: Colony, stock: number, need: number, cause: "hunger" | "cold"): number {
  if (stock >= need) return stock - need;
  c.pending[cause] += (need - stock) / (cause === "hunger" ? FOOD_PER_DEATH : FIREWOOD_PER_DEATH);
  const dead = c.kill(Math.floor(c.pending[cause]), cause);
  c.pending[cause] %= 1;
  if (dead > 0) c.tell({ kind: cause === "hunger" ? "starved" : "froze", dead });
  return 0;
}

function grow(c: Colony, settlers: number) {
  if (c.people >= c.beds) {
    c.waste.fullHouseDays++;
  } else if (c.people > 0 && c.food >= 3 * c.people && (c.pending.settler += settlers) >= 1) {
    c.pending.settler--;
    c.peakPeople = Math.max(c.peakPeople, ++c.people);
    c.tell({ kind: "settler" });
  }
}
