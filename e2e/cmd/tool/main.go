// Command tool prints where the named programs of e2e/tools are, and builds those that are missing.
//
//	go run ./e2e/cmd/tool helm kubectl
//	go run ./e2e/cmd/tool -prefix helm    # only its folder in the cache; builds nothing
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"

	"github.com/muster-dev/muster/e2e/tools"
)

func main() {
	prefix := flag.Bool("prefix", false, "Print each program's folder in the cache, and build nothing.")
	flag.Parse()
	if err := run(flag.Args(), *prefix); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// run takes the programs of "make test" when no name is given.
func run(names []string, prefix bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	wanted, err := byName(names)
	if err != nil {
		return err
	}
	for _, tool := range wanted {
		var path string
		if prefix {
			path, err = tool.Prefix(ctx)
		} else {
			path, err = tool.Path(ctx, os.Stderr)
		}
		if err != nil {
			return err
		}
		fmt.Println(path)
	}
	return nil
}

func byName(names []string) ([]tools.Tool, error) {
	if len(names) == 0 {
		return tools.All(), nil
	}
	all := slices.Concat(tools.All(), tools.Optional())
	var found []tools.Tool
	for _, name := range names {
		i := slices.IndexFunc(all, func(t tools.Tool) bool { return t.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("no program is called %q; e2e/tools/tools.go lists them", name)
		}
		found = append(found, all[i])
	}
	return found, nil
}
