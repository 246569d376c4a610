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

-- What ibguardctld may have to undo: each `body` is a Drain or a MovedJob as JSON.
CREATE TABLE drains (node TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE moved_jobs (job INTEGER PRIMARY KEY, body TEXT NOT NULL);
