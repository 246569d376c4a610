// The maps that packet_counter.bpf.c fills and packet_counter.cpp reads.
#pragma once

#include <linux/types.h>

#define IBGUARD_MAX_COUNTED_FLOWS 16384

struct flow_key {
  __u8 address[16];  // the remote end; IPv4 in the first four bytes
  __u32 interface;
  __u16 ip_version;
  __u16 roce;  // 1 for UDP port 4791
};

struct flow_bytes {
  __u64 sent;
  __u64 received;
};
