-- One row for each run of a job. Slurm reuses job ids, so `started` tells runs apart too.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  job INTEGER NOT NULL,
  restarts INTEGER NOT NULL,
  uid INTEGER NOT NULL,
  node_count INTEGER NOT NULL,
  started INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  finished_nodes INTEGER NOT NULL DEFAULT 0,
  -- The next five repeat what reports need of the record.
  state TEXT NOT NULL DEFAULT 'running',
  fabric TEXT NOT NULL DEFAULT 'unknown',
  refused INTEGER NOT NULL DEFAULT 0,
  program TEXT NOT NULL DEFAULT '',
  cause TEXT NOT NULL DEFAULT '',
  settle_at INTEGER,  -- when to stop waiting for the other nodes
  account_at INTEGER  -- when to try writing the verdict to accounting
);
CREATE INDEX runs_by_job ON runs (job, restarts);
CREATE INDEX runs_by_end ON runs (ended);
CREATE INDEX runs_to_settle ON runs (settle_at) WHERE settle_at IS NOT NULL;
CREATE INDEX runs_to_account ON runs (account_at) WHERE account_at IS NOT NULL;

-- The Record of a run that has ended, as JSON.
CREATE TABLE records (
  run INTEGER PRIMARY KEY,
  body TEXT NOT NULL
);

-- Each node's latest Share as JSON, until the run's record is complete.
CREATE TABLE shares (
  run INTEGER NOT NULL,
  node TEXT NOT NULL,
  sequence INTEGER NOT NULL,
  last INTEGER NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (run, node)
);

-- How much each error counter rose during a run.
CREATE TABLE link_errors (
  run INTEGER NOT NULL,
  node TEXT NOT NULL,
  port TEXT NOT NULL,
  counter TEXT NOT NULL,
  rise INTEGER NOT NULL,
  PRIMARY KEY (run, node, port, counter)
) WITHOUT ROWID;

-- The IP addresses that each node last reported.
CREATE TABLE node_addresses (
  address TEXT NOT NULL,
  node TEXT NOT NULL,
  PRIMARY KEY (address, node)
) WITHOUT ROWID;
CREATE INDEX node_addresses_by_node ON node_addresses (node);
