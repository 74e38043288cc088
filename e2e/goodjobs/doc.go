// Package goodjobs holds Muster to its promise that a job which runs without it runs with it. Each case
// is played twice on the real controllers and scheduler, with Muster off and on. It fails if either
// side does not run, or if the two sides see different things.
package goodjobs
