// Package stress tests Muster under more load than it should meet, and with callers that misbehave.
//
// By default each test runs at a size that takes seconds, and asserts nothing about time or
// memory. With MUSTER_TEST_STRESS=1, which "make stress" sets, the tests run at full size on Linux,
// and the churn lasts 20 minutes.
package stress
