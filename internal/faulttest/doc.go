// Package faulttest runs real servers under seeded faults, and checks what their
// clients saw against a sequential model, and what they stored against what they
// acknowledged. It has only tests; docs/testing.md says how to run the soak.
package faulttest
