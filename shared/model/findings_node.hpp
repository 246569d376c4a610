#pragma once

#include <array>

#include "model/finding.hpp"

namespace ibguard::findings {

inline constexpr FindingKind kAdapterMissing{
    "adapter-missing",
    Severity::fail,
    Fault::node,
    "missing",
    "A device in the node's profile or baseline is gone, or shows no port.",
    "Look for the card in `lspci` and for its driver in `dmesg`; reseat it or reload the driver. "
    "If it was removed on purpose, run `ibguard accept` or change the profile."};

inline constexpr FindingKind kTooFewPorts{
    "too-few-ports",
    Severity::fail,
    Fault::node,
    "too few",
    "Fewer compute ports work than the profile states, and nothing tells which are meant.",
    "Check the cables of the ports that are down, or correct `ports` in the profile."};

inline constexpr FindingKind kPortDown{"port-down",
                                       Severity::fail,
                                       Fault::node,
                                       "down",
                                       "A port in the node's profile or baseline has no link.",
                                       "Check the cable and the switch port. If it was unplugged "
                                       "on purpose, run `ibguard accept` or change the profile."};

inline constexpr FindingKind kNoSubnetManager{
    "no-subnet-manager",
    Severity::fail,
    Fault::node,
    "has no SM",
    "The link is up, but no subnet manager has activated the port. On a port that was never used, "
    "it is the fabric's fault.",
    "Check that a subnet manager runs (`sminfo`) and read its log. If the port is a spare, run "
    "`ibguard accept`."};

inline constexpr FindingKind kNoGid{
    "no-gid",
    Severity::fail,
    Fault::node,
    "has no GID",
    "The port is ACTIVE but has no address, so UCX and NCCL skip it.",
    "For RoCE, bring its interface up and give it an IP address. For InfiniBand, set the port's "
    "GUID."};

inline constexpr FindingKind kNoPkey{"no-pkey",
                                     Severity::fail,
                                     Fault::site,
                                     "has no P_Key",
                                     "The port is in no partition, so it can reach nobody.",
                                     "Add the port's GUID to a partition in the subnet manager."};

inline constexpr FindingKind kLinkLayer{
    "link-layer",
    Severity::fail,
    Fault::node,
    "changed type",
    "The port's link layer differs from the profile or baseline.",
    "Set LINK_TYPE with `mlxconfig`, or run `ibguard accept` if the change was meant."};

inline constexpr FindingKind kLinkSlow{
    "link-slow",
    Severity::fail,
    Fault::node,
    "slow",
    "The link's rate is below the profile or baseline.",
    "Reseat or replace the cable, and check the switch port's speed. If the rate was lowered on "
    "purpose, run `ibguard accept` or change the profile."};

inline constexpr FindingKind kLinkNarrow{
    "link-narrow",
    Severity::fail,
    Fault::node,
    "narrow",
    "The link has lost lanes. An InfiniBand link that has always been 1X only warns.",
    "Reseat both ends of the cable; replace it if the link stays narrow."};

inline constexpr FindingKind kPcieDegraded{
    "pcie-degraded",
    Severity::fail,
    Fault::node,
    "PCIe slow",
    "The PCIe link is below the profile, or below what card and slot allow and too slow for the "
    "port. It only warns if it still carries the port's rate, or if its limits are unknown.",
    "Power the node off and reseat the card and its riser; check the slot's BIOS settings."};

inline constexpr FindingKind kIpoibDown{
    "ipoib-down",
    Severity::fail,
    Fault::node,
    "IPoIB down",
    "The profile requires IPoIB, and a compute port has no interface that is up.",
    "Load ib_ipoib and bring the interface up."};

inline constexpr FindingKind kVerbsUnavailable{
    "verbs-unavailable",
    Severity::fail,
    Fault::node,
    "has no verbs",
    "The kernel offers programs no interface to this device, whatever its ports say.",
    "Run `modprobe ib_uverbs`; if that fails, reinstall the RDMA drivers for the running kernel."};

inline constexpr FindingKind kAbiMismatch{
    "abi-mismatch",
    Severity::fail,
    Fault::node,
    "ABI mismatch",
    "The kernel's driver and the verbs library speak different versions.",
    "Install rdma-core and the kernel driver from the same release; `ibv_devinfo` prints both "
    "versions."};

inline constexpr FindingKind kDeviceNode{
    "device-node",
    Severity::fail,
    Fault::node,
    "closed to users",
    "The device's file under /dev/infiniband is missing, or users may not read and write it.",
    "Run `udevadm trigger`; rdma-core's rules create the file with mode 0666. In a container, pass "
    "/dev/infiniband in."};

inline constexpr FindingKind kProviderMissing{
    "provider-missing",
    Severity::fail,
    Fault::node,
    "has no provider",
    "The kernel has the device, but libibverbs has no library for it, so jobs cannot see it.",
    "Install ibverbs-providers (libibverbs on Enterprise Linux), or the vendor's build of it."};

inline constexpr FindingKind kOpenFailed{"open-failed",
                                         Severity::fail,
                                         Fault::node,
                                         "does not open",
                                         "libibverbs lists the device but cannot open it.",
                                         "Run `ibv_devinfo` and read `dmesg`; reload the driver."};

inline constexpr FindingKind kSlurmdMemlock{
    "slurmd-memlock",
    Severity::fail,
    Fault::node,
    "too low",
    "slurmd's hard limit on locked memory, which every job inherits, is too low to register memory "
    "for RDMA.",
    "Set LimitMEMLOCK=infinity in slurmd's unit and restart slurmd."};

inline constexpr FindingKind kProfileUnmatched{
    "profile-unmatched",
    Severity::fail,
    Fault::site,
    "matches no port",
    "The node has working ports, but its profile's `compute` or `link_layer` leaves none of them "
    "to jobs.",
    "Correct the profile, or state `ports = 0` for a node without a compute fabric."};

inline constexpr FindingKind kLinkFlapping{"link-flapping",
                                           Severity::fail,
                                           Fault::node,
                                           "flapping",
                                           "The link went down more often in an hour than "
                                           "`max_flaps_per_hour`. From three times it warns.",
                                           "Replace the cable or transceiver. It fails only while "
                                           "flaps go on, so the node can be resumed."};

inline constexpr FindingKind kLinkErrors{"link-errors",
                                         Severity::warn,
                                         Fault::fabric,
                                         "has errors",
                                         "An error counter is rising faster than on a sound link.",
                                         "Clean or replace the cable. Receive errors can also come "
                                         "from links between switches: run `ibqueryerrors`."};

inline constexpr FindingKind kPortTraining{
    "port-training",
    Severity::warn,
    Fault::node,
    "still training",
    "The node has just booted, and this port's link is not up yet.",
    "Wait. It becomes a fault when `boot_grace` ends."};

inline constexpr FindingKind kPortWasUp{
    "port-was-up",
    Severity::warn,
    Fault::node,
    "lost its link",
    "The port is in no profile or baseline, but still holds an address from a subnet manager.",
    "Check the cable. If the port is now a spare, run `ibguard accept`."};

inline constexpr FindingKind kSlowerThanSiblings{
    "slower-than-siblings",
    Severity::warn,
    Fault::node,
    "slower than its siblings",
    "Ports of the same model on this node run faster.",
    "Check the cable. If the rate is meant, run `ibguard accept` or give the port a role."};

inline constexpr FindingKind kUnlikeItsPeers{
    "unlike-its-peers",
    Severity::warn,
    Fault::node,
    "below like nodes",
    "Most nodes with the same adapters have more ports or faster ones than this one ever had.",
    "Check the cables. If the difference is meant, run `ibguard accept` or write a profile."};

inline constexpr FindingKind kAdapterSilent{
    "adapter-silent",
    Severity::warn,
    Fault::node,
    "shows no port",
    "An adapter that no profile or baseline needs is on the PCI bus, but has no driver or no port.",
    "Load its driver and read `dmesg` for firmware errors, or list its address under `ignore`."};

inline constexpr FindingKind kFirmwareDiffers{
    "firmware-differs",
    Severity::warn,
    Fault::node,
    "firmware differs",
    "Adapters of one model on this node run different firmware.",
    "Flash them all to one version."};

inline constexpr FindingKind kPkeyIndex{
    "pkey-index",
    Severity::warn,
    Fault::site,
    "limited at P_Key index 0",
    "The first P_Key is not a full membership, and many programs use no other.",
    "Make the jobs' partition the first in the subnet manager, or set NCCL_IB_PKEY to its index."};

inline constexpr FindingKind kPcieLimitsPort{
    "pcie-limits-port",
    Severity::note,
    Fault::site,
    "held back by PCIe",
    "The PCIe link cannot carry the port's rate, and nothing shows that it could be faster.",
    "None is needed. A faster slot would give more bandwidth."};

inline constexpr FindingKind kCounterSaturated{
    "counter-saturated",
    Severity::note,
    Fault::node,
    "has a full counter",
    "A counter has reached its largest value, so its rise cannot be seen.",
    "Reset the port's counters with `perfquery -R`."};

inline constexpr FindingKind kStateUnusable{
    "state-unusable",
    Severity::note,
    Fault::ibguard,
    "unusable",
    "A file of the node's baseline or history is damaged or cannot be written. The check goes on "
    "without it.",
    "Check the state folder's permissions and free space. A damaged file is replaced by itself."};

// The most telling first: a node's findings of one severity are reported in this order.
inline constexpr std::array kNodeFindings = {&kAdapterMissing,
                                             &kTooFewPorts,
                                             &kPortDown,
                                             &kNoSubnetManager,
                                             &kNoGid,
                                             &kNoPkey,
                                             &kLinkLayer,
                                             &kLinkSlow,
                                             &kLinkNarrow,
                                             &kPcieDegraded,
                                             &kIpoibDown,
                                             &kVerbsUnavailable,
                                             &kAbiMismatch,
                                             &kDeviceNode,
                                             &kProviderMissing,
                                             &kOpenFailed,
                                             &kSlurmdMemlock,
                                             &kProfileUnmatched,
                                             &kLinkFlapping,
                                             &kLinkErrors,
                                             &kPortTraining,
                                             &kPortWasUp,
                                             &kSlowerThanSiblings,
                                             &kUnlikeItsPeers,
                                             &kAdapterSilent,
                                             &kFirmwareDiffers,
                                             &kPkeyIndex,
                                             &kPcieLimitsPort,
                                             &kCounterSaturated,
                                             &kStateUnusable};

}  // namespace ibguard::findings
