// Package differential compares Muster's verdicts with what the real controllers do. It generates
// workloads on both sides of each boundary, creates them in a cluster without Muster, and watches
// whether all their pods and Services appear. The method and the figures are in docs/accuracy.md.
package differential
