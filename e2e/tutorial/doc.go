// Package tutorial types the commands of docs/tutorial.md into a cluster, and compares what they print with the page.
//
//	go test -count=1 ./e2e/tutorial           # checks the page
//	go test -count=1 ./e2e/tutorial -update   # writes today's output into it
package tutorial
