-- Each node's baseline, so that it outlives a diskless node's state. `body` is all of it as JSON.
CREATE TABLE baselines (
  node TEXT PRIMARY KEY,
  adapter_class TEXT NOT NULL,
  ports INTEGER NOT NULL,
  min_rate_gbps REAL NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX baselines_by_class ON baselines (adapter_class, ports, min_rate_gbps);
