// Package turns limits how much heavy work one studio has under way in a process. A studio takes its own turn before
// it queues for what all studios share, so it cannot fill that queue. Nothing is stored, and no other process is asked.
package turns
