package fakeprovider

import (
	"bytes"
	"crypto/sha256"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/tooltape/tooltape/internal/wire"
)

// A Till bills requests by the caching rules of Anthropic, and of OpenAI from
// GPT-5.6 on. Its zero value is ready for use.
//
// A prompt is its tools, then its system prompt, then its messages. A prefix is
// cached only if it ends at a mark and has at least 1,024 tokens. OpenAI adds a
// mark after the last message, and keeps a cache for each prompt_cache_key. An
// entry can be read once the answer that wrote it has begun.
type Till struct {
	mu       sync.Mutex
	readable map[[sha256.Size]byte]time.Time // when each cached prefix can first be read
	bill     Bill
}

// A Bill adds up tokens. Input includes Cached and Written.
type Bill struct{ Input, Cached, Written, Output int }

// InputCost returns what the input cost, in tokens at the plain price.
func (b Bill) InputCost() float64 {
	return float64(b.Input-b.Cached-b.Written) + 0.1*float64(b.Cached) + 1.25*float64(b.Written)
}

// Bill returns the bill so far.
func (t *Till) Bill() Bill {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.bill
}

// Charge returns a script that gives script's replies, with the token counts
// that the till bills for them.
func (t *Till) Charge(script Script) Script {
	return func(p wire.Prompt, req *http.Request) Reply {
		body, _ := io.ReadAll(req.Body)
		req.Body = io.NopCloser(bytes.NewReader(body))
		reply := script(p, req).withDefaults(p, body)
		if reply.Status >= 400 {
			return reply
		}
		isAnthropic := wire.Detect(req.Method, req.URL.String(), body) == wire.Anthropic
		t.charge(&reply, prefixesOf(gjson.ParseBytes(body), !isAnthropic))
		return reply
	}
}

const minCachedTokens = 1024

func (t *Till) charge(r *Reply, prefixes []prefix) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.readable == nil {
		t.readable = map[[sha256.Size]byte]time.Time{}
	}
	now := time.Now()
	lastMark := 0
	for _, p := range prefixes {
		r.Input = p.tokens
		from, known := t.readable[p.hash]
		if known && !from.After(now) {
			r.Cached = p.tokens
		}
		if p.marked && p.tokens >= minCachedTokens {
			lastMark = p.tokens
			if !known {
				t.readable[p.hash] = now.Add(r.Delay)
			}
		}
	}
	r.Written = max(0, lastMark-r.Cached)
	t.bill = Bill{t.bill.Input + r.Input, t.bill.Cached + r.Cached, t.bill.Written + r.Written, t.bill.Output + r.Output}
}

// A prefix is a prompt up to the end of one of its blocks.
type prefix struct {
	hash   [sha256.Size]byte
	tokens int
	marked bool
}

// prefixesOf returns a request's prefixes, the shortest first.
func prefixesOf(request gjson.Result, markLast bool) (prefixes []prefix) {
	hash, size := sha256.New(), 0
	_, _ = io.WriteString(hash, request.Get("[model,prompt_cache_key]").Raw)
	for _, field := range []string{"tools", "system", "instructions", "messages", "input"} {
		for _, block := range request.Get(field).Array() {
			marked := block.Get("cache_control").Exists() || block.Get(`content.#(prompt_cache_breakpoint.mode=="explicit")`).Exists()
			text := block.Raw
			if block.IsObject() {
				text, _ = sjson.Delete(text, "cache_control")
			}
			_, _ = io.WriteString(hash, text)
			size += len(text)
			prefixes = append(prefixes, prefix{hash: [sha256.Size]byte(hash.Sum(nil)), tokens: size / 4, marked: marked})
		}
	}
	if markLast && len(prefixes) > 0 {
		prefixes[len(prefixes)-1].marked = true
	}
	return prefixes
}
