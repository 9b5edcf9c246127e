// A hosted module's interface, with this game's types in it. Types are never uploaded, so they may lie outside the folder.

import type * as hosted from "../../sdk/hosted/module";
import type * as t from "./types";

interface Types {
  Team: t.Team;
  Role: t.Role;
  Opponent: t.Opponent;
  GameErrorCode: t.GameErrorCode;
  Intent: t.Intent;
  Observation: t.Observation;
  GameEvent: t.GameEvent;
  Report: t.Report;
  Directive: t.Directive;
  Limits: t.Limits;
  MatchData: t.MatchData;
  MatchOptions: t.MatchOptions;
  View: t.View;
  Observer: t.Observer;
}

export type CreateGame = hosted.CreateGame<Types>;
export type CreateBot = hosted.CreateBot<Types>;
export type Mandate = hosted.Mandate<Types>;
export type ShownSeat = hosted.ShownSeat<Types>;
