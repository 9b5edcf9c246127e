package theme

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestContrastIsWCAGs(t *testing.T) {
	assert.InDelta(t, 21, contrast(black, white), 0.001)
	assert.InDelta(t, 4.54, contrast(parse("#767676"), white), 0.005)
}

func TestTextIsReadableInAnyColours(t *testing.T) {
	hex := regexp.MustCompile(`#[0-9a-f]{6}`)
	rapid.Check(t, func(t *rapid.T) {
		channel := rapid.SliceOfN(rapid.Byte(), 3, 3)
		light, dark := fmt.Sprintf("#%x", channel.Draw(t, "light")), fmt.Sprintf("#%x", channel.Draw(t, "dark"))
		found := hex.FindAllString(CSS(light, dark), -1)
		require.Equal(t, []string{light, dark}, []string{found[0], found[3]})
		for i, ground := range []colour{lightGround, darkGround} {
			assert.GreaterOrEqual(t, contrast(parse(found[3*i]), parse(found[3*i+1])), 4.5)
			assert.GreaterOrEqual(t, contrast(ground, parse(found[3*i+2])), 4.5)
		}
	})
}

func TestWhatIsNoColourIsOurs(t *testing.T) {
	for _, text := range []string{"red", "#fff", "#123456;}body{display:none", "</style>", "#12345678"} {
		assert.Equal(t, CSS("", ""), CSS(text, text))
	}
}
