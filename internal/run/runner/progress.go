package runner

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tooltape/tooltape/internal/text/plain"
)

// lineEvery is how often progress goes to a log, where a bar cannot be redrawn.
const lineEvery = 30 * time.Second

// A progress shows how far a live run has got.
type progress struct {
	w     io.Writer
	meter *meter
	bar   *progressbar.ProgressBar // nil unless w is a terminal

	mu                  sync.Mutex
	total, done, errors int
	began, shown        time.Time
}

func newProgress(w io.Writer, total int, m *meter) *progress {
	p := &progress{w: w, meter: m, total: total, began: time.Now(), shown: time.Now()}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" && total > 0 {
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(w),
			progressbar.OptionSetWidth(10),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionClearOnFinish())
	}
	return p
}

// step counts a row that has ended.
func (p *progress) step(inError bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	if inError {
		p.errors++
	}
	switch {
	case p.bar != nil:
		p.bar.Describe(plain.Clip(p.status(), plain.Width-20))
		_ = p.bar.Add(1)
	case time.Since(p.shown) >= lineEvery && p.done < p.total:
		p.shown = time.Now()
		fmt.Fprintln(p.w, p.status())
	}
}

func (p *progress) status() string {
	_, spent := p.meter.spent()
	left := time.Since(p.began) / time.Duration(p.done) * time.Duration(p.total-p.done)
	text := fmt.Sprintf("%s/%s, %s left, %s", plain.Number(p.done), plain.Number(p.total), left.Round(time.Second), spent)
	if p.errors > 0 {
		text += ", " + plain.Count(p.errors, "error")
	}
	return text
}

// note prints a line above the bar.
func (p *progress) note(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
	note(p.w, format, args...)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

func note(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, plain.Wrap(plain.Text(fmt.Sprintf(format, args...)), plain.Width))
}
