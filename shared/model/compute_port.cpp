#include "model/compute_port.hpp"

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(ComputePort, device, number, name, fabric, rate_gbps, driver, pci_address,
                    netdev, rail);

}  // namespace ibguard
