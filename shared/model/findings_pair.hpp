#pragma once

#include <array>

#include "model/finding.hpp"

namespace ibguard::findings {

inline constexpr FindingKind kPairUnreachable{
    "pair-unreachable",
    Severity::fail,
    Fault::node,
    "unreachable",
    "The port is ACTIVE but exchanges no packets with any witness, while witnesses reach each "
    "other.",
    "Check the port's cable, its switch port, and any firewall or ACL on UDP 4791."};

inline constexpr FindingKind kPairLargePackets{
    "pair-large-packets",
    Severity::fail,
    Fault::node,
    "loses full-size packets",
    "Small packets pass, but full-size ones reach no witness, while witnesses reach each other.",
    "Raise the MTU of the node's switch port to the node's own; else replace the cable."};

inline constexpr FindingKind kPairCorrupt{
    "pair-corrupt",
    Severity::fail,
    Fault::node,
    "corrupts data",
    "What the port wrote to each witness differed when read back.",
    "Look for PCIe and memory errors in the kernel log, and replace the adapter."};

inline constexpr FindingKind kPairPath{
    "pair-path",
    Severity::fail,
    Fault::fabric,
    "path fails",
    "Two nodes cannot exchange data on a rail, and witnesses do not single out either.",
    "Check the switches and routes between the two. `ibguard probe` on more nodes shows the "
    "extent."};

inline constexpr FindingKind kPairSuspect{
    "pair-suspect",
    Severity::fail,
    Fault::fabric,
    "reaches no witness",
    "Witnesses single out this port, but which ports share a rail was a guess, so it is not "
    "drained.",
    "Check the port's cable and switch port. Name the rails in ibguard.toml to let it drain."};

inline constexpr FindingKind kPairRailGuess{
    "pair-rail-guess",
    Severity::warn,
    Fault::site,
    "fails on a guessed rail",
    "Two ports that were paired by name or PCI order cannot exchange data, while other rails can. "
    "They may be on separate rails by design.",
    "Name the rails in ibguard.toml, or give each rail its own subnet."};

inline constexpr FindingKind kPairSlow{
    "pair-slow",
    Severity::warn,
    Fault::fabric,
    "slow",
    "A deep check measured much less than other nodes or the link's rate give. It is the node's "
    "fault if that node is slow with every witness. Other jobs' traffic can be the cause.",
    "Repeat with `ibguard probe --deep` on idle nodes; then check the cable and the PCIe link."};

inline constexpr FindingKind kMtuMismatch{
    "mtu-mismatch",
    Severity::warn,
    Fault::site,
    "MTU mismatch",
    "Two ports of a rail have different MTUs. They were tested at the smaller; a program that does "
    "not negotiate it can hang.",
    "Give every port of the rail the same MTU."};

inline constexpr FindingKind kPartitionMismatch{
    "pkey-mismatch",
    Severity::fail,
    Fault::site,
    "P_Key mismatch",
    "Two ports share no partition in which either is a full member. It only warns while another "
    "rail works.",
    "Make both full members of one partition in the subnet manager."};

inline constexpr FindingKind kGidMismatch{
    "gid-mismatch",
    Severity::fail,
    Fault::site,
    "GID mismatch",
    "Two ports differ in RoCE version or address family, or are in subnets with no route between "
    "them. It only warns while they, or another rail, can still exchange data.",
    "Give both ports RoCE v2 addresses of one family, in one subnet or with a route between them."};

inline constexpr FindingKind kFabricMismatch{
    "fabric-mismatch",
    Severity::warn,
    Fault::site,
    "no shared rail",
    "Both nodes have working ports, but of different fabrics or differently named rails.",
    "Keep such nodes in separate partitions, or give them a feature that jobs can ask for."};

inline constexpr FindingKind kPairNoPort{
    "pair-no-port",
    Severity::warn,
    Fault::node,
    "has no working port",
    "`ibguard probe` found no ACTIVE compute port on this node, though others have one.",
    "Run `ibguard check` on the node."};

inline constexpr FindingKind kLoopbackFailed{
    "loopback-failed",
    Severity::warn,
    Fault::node,
    "fails in loopback",
    "No partner answered, and the port could not exchange data with itself.",
    "Start ibguardd on the other nodes and run `ibguard probe`; read the node's kernel log."};

inline constexpr FindingKind kPairNotTested{
    "pair-not-tested",
    Severity::unknown,
    Fault::ibguard,
    "pair not tested",
    "No partner answered, or an end ran out of time or resources. It is only a note where the "
    "hardware has no RC transport or the partners have no working port.",
    "Check that ibguardd runs on every node, with its port open and enough memlock."};

inline constexpr std::array kPairFindings = {
    &kPairUnreachable, &kPairLargePackets, &kPairCorrupt,    &kPairPath,          &kPairSuspect,
    &kPairRailGuess,   &kPairSlow,         &kMtuMismatch,    &kPartitionMismatch, &kGidMismatch,
    &kFabricMismatch,  &kPairNoPort,       &kLoopbackFailed, &kPairNotTested};

}  // namespace ibguard::findings
