// Package deploy holds the Helm chart, the plain manifests that are generated from it, and the
// program that builds the container image.
package deploy

//go:generate go run ./generate
