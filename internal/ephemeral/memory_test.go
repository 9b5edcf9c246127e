package ephemeral

import (
	"log/slog"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMemory(t *testing.T) {
	contract(t, func(t *testing.T) (a, b *Backend) {
		a = open(t, "")
		return a, a
	})
}

func TestAnAllowanceRefills(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := open(t, "")
		require.Equal(t, 5, allowed(t.Context(), b, "k", 9))
		time.Sleep(2*time.Hour + time.Second)
		assert.Equal(t, 2, allowed(t.Context(), b, "k", 9))
	})
}

func TestOnlyFullBucketsAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := open(t, "")
		allowed(t.Context(), b, "slow", 5)
		b.Allow(t.Context(), "quick", 10, 20)
		time.Sleep(2 * sweepEvery)
		assert.Zero(t, allowed(t.Context(), b, "slow", 1))
		assert.NotContains(t, b.buckets.byKey, "quick")
	})
}

func TestListsInMemoryAreBounded(t *testing.T) {
	b := open(t, "")
	for i := range 5 {
		b.Push(t.Context(), strconv.Itoa(i), make([]byte, maxListBytes/4), 1, time.Hour)
	}
	assert.Equal(t, []string{"2", "3", "4"}, b.lists.byKey.Keys())
	for i := range 5 {
		b.Take(t.Context(), strconv.Itoa(i))
	}
	assert.Zero(t, b.lists.bytes)
}

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	_, err := Open(t.Context(), "redis://:hunter2@127.0.0.1:port", slog.New(slog.DiscardHandler))
	require.ErrorContains(t, err, "Redis URL")
	assert.NotContains(t, err.Error(), "hunter2")
}
