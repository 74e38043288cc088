package cluster

import (
	"fmt"
	"os"
	"testing"
)

// UseVolcanoPlugin adds a plugin to the last tier of Volcano's configuration until the test ends. The test must run alone.
func (c *Cluster) UseVolcanoPlugin(t testing.TB, name string) {
	t.Helper()
	stock, err := os.ReadFile(c.volcanoConfig())
	must(t, err)
	must(t, c.writeVolcanoConfig(fmt.Appendf(nil, "%s\n  - name: %s\n", stock, name)))
	t.Cleanup(func() { must(t, c.writeVolcanoConfig(stock)) })
}
