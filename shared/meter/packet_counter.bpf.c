// Counts the IP bytes of one cgroup by remote address and interface. It never drops a packet.
// clang-format off
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/udp.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>
// clang-format on

#include "packet_counter_map.h"

#define PASS 1
#define LOOPBACK_INTERFACE 1
#define ROCE_PORT 4791

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(map_flags, BPF_F_NO_PREALLOC);
  __uint(max_entries, IBGUARD_MAX_COUNTED_FLOWS);
  __type(key, struct flow_key);
  __type(value, struct flow_bytes);
} ibguard_flows SEC(".maps");

// Bytes for which the table above had no room, by flow_key.roce.
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 2);
  __type(key, __u32);
  __type(value, struct flow_bytes);
} ibguard_excess SEC(".maps");

static __always_inline int read_key(struct __sk_buff* packet, int sent, struct flow_key* key) {
  __u32 header_bytes = sizeof(struct ipv6hdr);
  __u8 protocol = 0;
  if (packet->protocol == bpf_htons(ETH_P_IP)) {
    struct iphdr header;
    if (bpf_skb_load_bytes(packet, 0, &header, sizeof header) != 0) return 0;
    __builtin_memcpy(key->address, sent ? &header.daddr : &header.saddr, sizeof header.daddr);
    key->ip_version = 4;
    header_bytes = header.ihl * 4;
    protocol = header.protocol;
  } else if (packet->protocol == bpf_htons(ETH_P_IPV6)) {
    struct ipv6hdr header;
    if (bpf_skb_load_bytes(packet, 0, &header, sizeof header) != 0) return 0;
    __builtin_memcpy(key->address, sent ? &header.daddr : &header.saddr, sizeof header.daddr);
    key->ip_version = 6;
    protocol = header.nexthdr;
  } else {
    return 0;
  }
  struct udphdr udp;
  if (protocol == IPPROTO_UDP && bpf_skb_load_bytes(packet, header_bytes, &udp, sizeof udp) == 0) {
    key->roce = udp.dest == bpf_htons(ROCE_PORT);
  }
  key->interface = packet->ifindex;
  return 1;
}

static __always_inline void count(struct __sk_buff* packet, int sent) {
  struct flow_key key = {};
  if (packet->ifindex == LOOPBACK_INTERFACE || !read_key(packet, sent, &key)) return;

  struct flow_bytes* bytes = bpf_map_lookup_elem(&ibguard_flows, &key);
  if (!bytes) {
    const struct flow_bytes nothing = {};
    bpf_map_update_elem(&ibguard_flows, &key, &nothing, BPF_NOEXIST);
    bytes = bpf_map_lookup_elem(&ibguard_flows, &key);
  }
  if (!bytes) {
    const __u32 kind = key.roce;
    bytes = bpf_map_lookup_elem(&ibguard_excess, &kind);
  }
  if (bytes) __sync_fetch_and_add(sent ? &bytes->sent : &bytes->received, packet->len);
}

SEC("cgroup_skb/egress")
int ibguard_sent(struct __sk_buff* packet) {
  count(packet, 1);
  return PASS;
}

SEC("cgroup_skb/ingress")
int ibguard_arrived(struct __sk_buff* packet) {
  count(packet, 0);
  return PASS;
}

char licence[] SEC("license") = "Apache-2.0";
