// Command localcluster is behind "make demo", "make up" and "make down".
//
//	localcluster demo
//	localcluster up [FLAGS OF MUSTER SERVE]
//	localcluster down
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
)

var errUsage = errors.New("usage: localcluster demo | up [FLAGS OF MUSTER SERVE] | down")

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	root, err := tools.Root()
	if err != nil {
		return err
	}
	if err := os.Chdir(root); err != nil {
		return err
	}
	ctx, stop := cluster.InterruptContext()
	defer stop()
	switch args[0] {
	case "demo":
		err = demo(ctx, os.Stdout)
	case "up":
		err = up(ctx, args[1:])
	case superviseCommand:
		return supervise(ctx, args[1:])
	case "down":
		err = down(ctx)
	default:
		return errUsage
	}
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}
