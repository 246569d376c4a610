#pragma once

#include <vector>

#include "judge/pair/evidence.hpp"

namespace ibguard::judge {

// The witnesses that would blame this port, if two of them were seen to pass with each other. None
// if the port has passed with anyone, or if that has been seen already.
std::vector<NodePort> unproven_accusers(const Evidence& evidence, const NodePort& port);

// What a rail that failed its patient retest comes to. It is a node's fault only if that node
// passes with no witness on the rail, two of those witnesses pass with each other, and no guess
// paired them. The other end counts as a witness.
std::vector<Finding> blame(const Evidence& evidence, const PairResult& retest,
                           const RailResult& rail);

}  // namespace ibguard::judge
