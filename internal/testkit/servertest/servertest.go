// Package servertest builds the real server and runs it as a process, on loopback.
package servertest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"onceward/internal/testkit"
)

var built struct {
	once sync.Once
	dir  string
	err  error
}

// Binary builds the server once, as it is shipped, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	built.once.Do(func() {
		if built.dir, built.err = os.MkdirTemp("", "onceward-binary-"); built.err == nil {
			built.err = build(filepath.Join(built.dir, "server"))
		}
	})
	testkit.Must(t, built.err)
	return filepath.Join(built.dir, "server")
}

func build(binary string) error {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "onceward").Output()
	if err != nil {
		return err
	}
	command := exec.Command("go", "build", "-o", binary, "./cmd/server")
	command.Dir, command.Env = strings.TrimSpace(string(root)), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("building the server: %w\n%s", err, output)
	}
	// go test caches a result until a file that the test itself opened changes.
	visit := func(_ string, _ fs.DirEntry, err error) error { return err }
	return errors.Join(filepath.WalkDir(filepath.Join(command.Dir, "cmd"), visit), filepath.WalkDir(filepath.Join(command.Dir, "internal"), visit))
}

// RemoveBinary belongs in the TestMain of a package that uses this one.
func RemoveBinary() { _ = os.RemoveAll(built.dir) }

// A Process is a server that can be killed and started again. It takes a new port each time.
type Process struct {
	t         testing.TB
	program   string
	dir       string
	arguments []string

	mu      sync.Mutex
	url     string
	command *exec.Cmd
	exited  chan struct{}
}

// Start runs the server, outside the checkout, until the test ends.
func Start(t testing.TB, arguments ...string) *Process {
	t.Helper()
	return StartProgram(t, Binary(t), arguments...)
}

// StartProgram runs any program that takes -addr and prints its URL.
func StartProgram(t testing.TB, program string, arguments ...string) *Process {
	t.Helper()
	p := &Process{t: t, program: program, dir: t.TempDir(), arguments: append([]string{"-addr", "127.0.0.1:0"}, arguments...)}
	t.Cleanup(func() { p.Stop(os.Kill) })
	p.Resume()
	return p
}

var listening = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

// Resume starts a stopped server, and waits until it listens.
func (p *Process) Resume() {
	p.t.Helper()
	log, err := os.Create(filepath.Join(p.dir, "log"))
	testkit.Must(p.t, err)
	defer func() { _ = log.Close() }()
	command, exited := exec.Command(p.program, p.arguments...), make(chan struct{})
	command.Dir, command.Stdout, command.Stderr = p.dir, log, log
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "ONCEWARD_") })
	testkit.Must(p.t, command.Start())
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	p.command, p.exited = command, exited

	testkit.Eventually(p.t, "the server listens", func() bool {
		select {
		case <-exited:
			p.t.Fatalf("the server ended: %s", p.Log())
		default:
		}
		return listening.MatchString(p.Log())
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.url = listening.FindString(p.Log())
}

// URL is where the server listens, or last did. Any goroutine may ask.
func (p *Process) URL() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.url
}

// Dir is the server's working folder.
func (p *Process) Dir() string { return p.dir }

// PID is the server's process ID.
func (p *Process) PID() int { return p.command.Process.Pid }

// Log is what the server has written since it last started.
func (p *Process) Log() string {
	log, _ := os.ReadFile(filepath.Join(p.dir, "log"))
	return string(log)
}

// Signal sends a signal, and does not wait.
func (p *Process) Signal(signal os.Signal) { _ = p.command.Process.Signal(signal) }

// Wait returns the exit code once the server has ended.
func (p *Process) Wait() int {
	<-p.exited
	return p.command.ProcessState.ExitCode()
}

// Stop sends a signal, and returns the exit code.
func (p *Process) Stop(signal os.Signal) int {
	if p.command == nil {
		return 0
	}
	p.Signal(signal)
	return p.Wait()
}
