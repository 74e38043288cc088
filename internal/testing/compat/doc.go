// Package compat holds the tests that keep a release compatible with the ones before it.
//
// testdata/surface.txt lists every name that users see. A release may only add to it: -update appends what is
// new, and never drops a line.
//
// Each folder under testdata/stored holds what one format version wrote to a real API server. Every
// later release must read it. CONTRIBUTING.md says how to add a folder.
package compat
