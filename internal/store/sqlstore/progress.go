package sqlstore

import (
	"log/slog"
	"time"
)

// A progress logs how far a long job has come, every few seconds.
type progress struct {
	logger      *slog.Logger
	job         string
	done, total int64
	reported    time.Time
}

func newProgress(logger *slog.Logger, job string, total int64) *progress {
	p := &progress{logger: logger, job: job, total: total}
	p.report()
	return p
}

func (p *progress) add(rows int) {
	p.done += int64(rows)
	if time.Since(p.reported) >= 2*time.Second {
		p.report()
	}
}

func (p *progress) report() {
	p.logger.Info(p.job, "done", p.done, "of", p.total)
	p.reported = time.Now()
}
