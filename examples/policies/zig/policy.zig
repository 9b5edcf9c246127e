//! A Tag policy in Zig, which reads and writes JSON with the standard library.
const std = @import("std");

const width = 25;
const cells = width * 15;
const far = 1000;

const env = struct {
    extern "env" fn log(text: [*]const u8, length: usize) void;
};

// Fields that are left out here are skipped.
const MatchData = struct { rows: []const []const u8 };
const Gem = struct { x: u8, y: u8, value: u8 };
const Observation = struct {
    you: struct { x: u8, y: u8, it: bool, frozen: u8, dashIn: u8 },
    rival: struct { x: u8, y: u8, visible: bool, frozen: u8 },
    gems: []const Gem,
    mayDash: bool,
};
const Intent = struct { kind: []const u8, x: ?u8 = null, y: ?u8 = null };

var walls = [_]bool{false} ** cells;
var was_it = false;
var arena = std.heap.ArenaAllocator.init(std.heap.wasm_allocator);

/// Every call begins here, so this frees all that the last one used: its input, its values and its reply.
export fn alloc(length: usize) [*]u8 {
    _ = arena.reset(.retain_capacity);
    return (arena.allocator().alloc(u8, @max(length, 1)) catch @trap()).ptr;
}

fn parse(comptime T: type, json: []const u8) T {
    return std.json.parseFromSliceLeaky(T, arena.allocator(), json, .{ .ignore_unknown_fields = true }) catch @trap();
}

export fn init(input: [*]const u8, length: usize) void {
    if (length == 0) return;
    for (parse(MatchData, input[0..length]).rows, 0..) |row, y| {
        for (row, 0..) |c, x| walls[y * width + x] = c == '#';
    }
}

export fn think(input: [*]const u8, length: usize) u64 {
    const obs = parse(Observation, input[0..length]);
    if (obs.you.it != was_it) {
        const line = if (obs.you.it) "chasing" else "running";
        env.log(line, line.len);
    }
    was_it = obs.you.it;

    const mine = stepsFrom(cell(obs.you));
    var intents = [_]Intent{ .{ .kind = "chase" }, .{ .kind = "dash" } };
    if (!obs.you.it) {
        if (bestGem(obs.gems, &mine, &stepsFrom(cell(obs.rival)))) |gem| {
            intents[0] = .{ .kind = "move", .x = gem.x, .y = gem.y };
        }
    }
    const close = obs.rival.visible and obs.rival.frozen == 0 and mine[cell(obs.rival)] <= 4;
    const ready = obs.mayDash and obs.you.dashIn == 0 and obs.you.frozen == 0;
    const chosen = intents[0..if (close and ready) 2 else 1];
    const reply = std.json.Stringify.valueAlloc(arena.allocator(), chosen, .{ .emit_null_optional_fields = false }) catch @trap();
    return @as(u64, @intFromPtr(reply.ptr)) << 32 | reply.len;
}

fn cell(place: anytype) usize {
    return @as(usize, place.y) * width + place.x;
}

/// A breadth-first search, which gives the steps from start to every cell.
fn stepsFrom(start: usize) [cells]i32 {
    var steps = [_]i32{far} ** cells;
    var queue: [cells]usize = undefined;
    var head: usize = 0;
    var tail: usize = 1;
    steps[start] = 0;
    queue[0] = start;
    while (head < tail) : (head += 1) {
        const here = queue[head];
        const x = here % width;
        const around = [_]usize{ if (x > 0) here - 1 else cells, if (x < width - 1) here + 1 else cells, here -% width, here + width };
        for (around) |next| {
            if (next < cells and !walls[next] and steps[next] == far) {
                steps[next] = steps[here] + 1;
                queue[tail] = next;
                tail += 1;
            }
        }
    }
    return steps;
}

/// The best-paying gem that we reach before IT, or else the least dangerous.
fn bestGem(gems: []const Gem, mine: []const i32, theirs: []const i32) ?Gem {
    var best: ?Gem = null;
    var best_score = -std.math.inf(f64);
    for (gems) |gem| {
        const steps: f64 = @floatFromInt(mine[cell(gem)]);
        const lead = @as(f64, @floatFromInt(theirs[cell(gem)])) - steps;
        const score = if (lead > 0) @as(f64, @floatFromInt(gem.value)) / (steps + 2) else lead;
        if (score > best_score) {
            best = gem;
            best_score = score;
        }
    }
    return best;
}
