#include "model/pair_offer.hpp"

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(GidEntry, index, type, bytes, prefix_bits);
IBGUARD_DEFINE_JSON(PartitionKey, index, value);
IBGUARD_DEFINE_JSON(QueueTarget, number, first_packet, buffer, key);
IBGUARD_DEFINE_JSON(PortOffer, port, lid, mtu_bytes, grh_required, gids, partitions, queue);
IBGUARD_DEFINE_JSON(Offer, ports, problem, without_rc);
IBGUARD_DEFINE_JSON(RailPath, port, partition_index, mtu_bytes, peer_lid, global, gid_index,
                    peer_gid, service_level, traffic_class, peer);

}  // namespace ibguard
