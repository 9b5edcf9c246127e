// Package ephemeral holds what may be lost: rate limits, wake-ups, short lists and marks that expire.
//
// Every process counts calls and wakes its own watchers in memory. Redis, where there is one,
// shares all four between processes. While it is down or slow, limits are counted per process, the
// rest stays local, what Redis held is out of reach, and no call waits on it for long.
//
// A wake-up carries no news, only the advice to look again. So a waiter watches first, then
// reads, and also polls: seldom while the backend is Healthy, and often while it is not.
//
// Keys and topics are shared by all tenants, so callers put the tenant in them.
package ephemeral
