package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"baton/internal/config"
	"baton/internal/platform"
)

const (
	lockRetry = 10 * time.Millisecond
	stopLimit = 10 * time.Second
)

// The lock, which ends with its process, says whether a watch runs; the pid file only says which.
func lockOf(paths config.Paths) *flock.Flock {
	return flock.New(filepath.Join(paths.Data, "watch.lock"))
}

func pidFile(paths config.Paths) string { return filepath.Join(paths.Data, "watch.pid") }

// LogFile is where a detached watch prints.
func LogFile(paths config.Paths) string { return filepath.Join(paths.Data, "watch.log") }

// Claim makes this process the one watch, until it calls release.
func Claim(ctx context.Context, paths config.Paths) (release func(), err error) {
	const probeTime = 300 * time.Millisecond // for which Running may hold the lock
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	lock := lockOf(paths)
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("a watch is running already (process %d); `baton watch --stop` ends it", Running(paths))
	} else if err != nil {
		return nil, err
	}
	release = func() {
		_ = os.Remove(pidFile(paths)) // without the lock it means nothing
		_ = lock.Close()
	}
	if err := os.WriteFile(pidFile(paths), []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Running is the process id of the watch, or 0.
func Running(paths config.Paths) int {
	if !platform.Locked(lockOf(paths).Path()) {
		return 0
	}
	data, _ := os.ReadFile(pidFile(paths)) // a watch that is starting has not written it yet
	pid, _ := strconv.Atoi(string(data))
	return pid
}

// Detach starts a watch that outlives the terminal, unless one is running, and returns its process id.
func Detach(ctx context.Context, paths config.Paths) (pid int, started bool, err error) {
	if pid := Running(paths); pid != 0 {
		return pid, false, nil
	}
	log, err := os.OpenFile(LogFile(paths), os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return 0, false, err
	}
	defer log.Close()
	cmd, err := platform.Detach(log, "watch")
	if err != nil {
		return 0, false, err
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = cmd.Wait() // the log says why
	}()
	// Its first line says that it has noted how things stand.
	for info, _ := log.Stat(); info == nil || info.Size() == 0 || Running(paths) == 0; info, _ = log.Stat() {
		select {
		case <-ended:
			return 0, false, fmt.Errorf("the watch did not start; %s says why", paths.Shorten(LogFile(paths)))
		case <-ctx.Done():
			return 0, false, ctx.Err()
		case <-time.After(lockRetry):
		}
	}
	pid = Running(paths)
	return pid, pid == cmd.Process.Pid, nil
}

// Stop ends the watch and waits for that. It returns its process id, or 0 when none was running.
func Stop(ctx context.Context, paths config.Paths) (int, error) {
	pid := Running(paths)
	if pid <= 0 {
		return 0, nil
	}
	signal := os.Signal(syscall.SIGTERM)
	if runtime.GOOS == "windows" {
		signal = os.Kill
	}
	process, err := os.FindProcess(pid)
	if err == nil {
		err = process.Signal(signal)
	}
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, stopLimit)
		defer cancel()
		lock := lockOf(paths)
		defer lock.Close()
		_, err = lock.TryRLockContext(ctx, lockRetry)
	}
	if err != nil {
		return pid, fmt.Errorf("stop the watch (process %d): %w", pid, err)
	}
	return pid, nil
}
