package fault_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/fault"
)

func TestJoinListsEveryProblemUnderTheFirstCode(t *testing.T) {
	a, b := fault.New(fault.Conflict, "a is taken"), fault.New(fault.Invalid, "b is long")
	joined := fault.From(fault.Under("x", fault.Join(nil, a, b)))
	assert.Equal(t, fault.Conflict, joined.Code)
	assert.Equal(t, "x.a is taken\nx.b is long", joined.Message)
	assert.NoError(t, fault.Under("x", fault.Join(nil, nil)))
	assert.True(t, strings.HasSuffix(fault.Join(slices.Repeat([]error{b}, 20)...).Error(), "\nand 4 more"))
}

func TestAPrivateErrorStaysPrivateWhenJoined(t *testing.T) {
	private := errors.New("the password is wrong")
	err := fault.Under("x", fault.Join(fault.New(fault.Invalid, "a is long"), private))
	assert.ErrorIs(t, err, private)
	assert.Equal(t, fault.Internal, fault.From(err).Code)
	assert.NotContains(t, fault.From(err).Message, "password")
}
