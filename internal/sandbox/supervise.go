package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A service is a child that is started again whenever it dies.
type service struct {
	name    string
	logPath string
	pidPath string
	stop    func()
	deaths  chan struct{}
}

func (s *sandbox) supervise(name, logName string, command func(context.Context) *exec.Cmd) *service {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	v := &service{
		name: name, logPath: s.path(logName), pidPath: s.path(name + ".pid"),
		stop: func() { cancel(); <-stopped }, deaths: make(chan struct{}),
	}
	go func() {
		defer close(stopped)
		for {
			err := v.runOnce(command(ctx))
			if ctx.Err() != nil {
				return
			}
			s.call.Log.Warn("starting a program again", "name", name, "cause", err, "log", v.logPath)
			select {
			case v.deaths <- struct{}{}:
			default:
			}
			time.Sleep(500 * time.Millisecond)
		}
	}()
	return v
}

func (v *service) runOnce(cmd *exec.Cmd) error {
	log, err := os.OpenFile(v.logPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = log, log, time.Minute
	if err := cmd.Start(); err != nil {
		return err
	}
	defer os.Remove(v.pidPath)
	return errors.Join(os.WriteFile(v.pidPath, fmt.Appendln(nil, cmd.Process.Pid), 0o644), cmd.Wait())
}

// await returns when ready does, or with the end of the log once the service has died again and again.
func (v *service) await(ctx context.Context, ready func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		for range 10 { // a sandbox that was killed leaves children that need a moment to stop
			select {
			case <-v.deaths:
			case <-ctx.Done():
			}
		}
	}()
	if ready(ctx) == nil {
		return nil
	}
	log, _ := os.ReadFile(v.logPath) // without it, there is just less to say
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return fmt.Errorf("%s has not started; %s ends:\n%s", v.name, v.logPath, strings.Join(lines[max(0, len(lines)-4):], "\n"))
}
