-- What ibguardctld did, or in observe mode would have done. `body` is the whole Event as JSON.
CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  kind TEXT NOT NULL,
  observed INTEGER NOT NULL,
  node TEXT NOT NULL,
  job INTEGER,
  restarts INTEGER,
  code TEXT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX events_by_time ON events (time);
CREATE INDEX events_by_node ON events (node, time);
CREATE INDEX events_by_job ON events (job);
