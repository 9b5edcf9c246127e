-- +goose Up

-- The newest few Safety Cards of each game. The columns beside card are copies, for a list that parses none.
CREATE TABLE safety_cards (
    studio_id    text NOT NULL DEFAULT current_studio(),
    env          text NOT NULL DEFAULT current_env(),
    game         text NOT NULL,
    id           text NOT NULL,
    surface_hash text NOT NULL,
    verdict      text NOT NULL,
    audited_at   timestamptz NOT NULL,
    card         bytea NOT NULL,
    uploaded_by  text NOT NULL, -- a name, which outlasts its member
    uploaded_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (game, studio_id, env, id),
    FOREIGN KEY (studio_id, game) REFERENCES games
);
CALL isolate('safety_cards');
REVOKE UPDATE ON safety_cards FROM seatline_app;
