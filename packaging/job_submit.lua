-- Steers --require-ib jobs to the nodes that have an RDMA feature, so that ibguard's prolog need
-- not move them there. In the site's own job_submit.lua:
--
--   local ibguard = dofile("/usr/share/ibguard/job_submit.lua")
--
--   function slurm_job_submit(job_desc, part_list, submit_uid)
--     ibguard.steer(job_desc, "ib")
--     return slurm.SUCCESS
--   end
--
-- A site with several speeds adds their features by rate in Gb/s:
--
--   ibguard.steer(job_desc, "ib", { [200] = "hdr", [400] = "ndr" })

local ibguard = {}

local function plugin_variable(job_desc, name)
  for _, entry in pairs(job_desc.spank_job_env or {}) do
    local value = entry:match("^" .. name .. "=(.*)$")
    if value then return value end
  end
end

-- All nodes have `feature`, so it alone is enough for a rate that every speed meets.
local function wanted_features(feature, features_by_rate, min_rate)
  local fast_enough, too_slow = {}, false
  for rate, name in pairs(features_by_rate or {}) do
    if rate >= min_rate then table.insert(fast_enough, name) else too_slow = true end
  end
  if not too_slow or #fast_enough == 0 then return feature end
  table.sort(fast_enough)
  return #fast_enough == 1 and fast_enough[1] or "(" .. table.concat(fast_enough, "|") .. ")"
end

function ibguard.steer(job_desc, feature, features_by_rate)
  if plugin_variable(job_desc, "IBGUARD_REQUIRE_IB") ~= "1" then return end
  local min_rate = tonumber(plugin_variable(job_desc, "IBGUARD_MIN_RATE") or "") or 0
  local wanted = wanted_features(feature, features_by_rate, min_rate)
  local own = job_desc.features
  -- Slurm reads & and | from left to right, so ours goes last to hold for all that is before it.
  job_desc.features = (own == nil or own == "") and wanted or own .. "&" .. wanted
end

return ibguard
