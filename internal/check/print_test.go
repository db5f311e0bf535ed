package check

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheDigestOfARunThatWasCutShortIsNoPass(t *testing.T) {
	var text strings.Builder
	(&Report{Digest: Digest{Digest: "0123"}, NotRun: 5}).Print(&text)
	assert.Regexp(t, `overall +0123 +matches this build, as far as it ran\n`, text.String())
}
