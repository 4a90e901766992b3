package runner

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tooltape/tooltape/internal/run/spending"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// logInterval is how often a line of progress is printed when the output is not
// a terminal, and so cannot show a bar.
const logInterval = 30 * time.Second

// A progress shows the user how many rows have ended, and what they cost.
type progress struct {
	w        io.Writer
	spending *spending.Meter
	bar      *progressbar.ProgressBar // nil unless w is a terminal

	mu                  sync.Mutex
	total, done, errors int
	began, lastLogged   time.Time
}

func newProgress(w io.Writer, total int, s *spending.Meter) *progress {
	p := &progress{w: w, spending: s, total: total, began: time.Now(), lastLogged: time.Now()}
	file, isFile := w.(*os.File)
	canRedraw := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	if canRedraw && total > 0 {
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

// rowEnded counts a row that has its answers or has failed.
func (p *progress) rowEnded(inError bool) {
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
	case time.Since(p.lastLogged) >= logInterval && p.done < p.total:
		p.lastLogged = time.Now()
		fmt.Fprintln(p.w, p.status())
	}
}

// status returns a line such as "3/10, 14s left, 900 tokens". The caller holds p.mu.
func (p *progress) status() string {
	left := time.Since(p.began) / time.Duration(p.done) * time.Duration(p.total-p.done)
	text := fmt.Sprintf("%s/%s, %s left, %s", plain.Number(p.done), plain.Number(p.total), left.Round(time.Second), p.spending.Total())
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

// clear erases the bar from the terminal.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// note prints a message for the user, wrapped and without control characters.
func note(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, plain.Wrap(plain.Text(fmt.Sprintf(format, args...)), plain.Width))
}
