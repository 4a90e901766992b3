package plan

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/tooltape/tooltape/internal/wire"
)

// A Price is the cost of a million tokens of each kind, in dollars.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	Cached float64 `json:"cached"`
	// Write is the cost of input that is written to the cache. If it is nil,
	// that cost is usualWriteFactor times Input.
	Write *float64 `json:"write,omitempty"`
	// Long, if set, is the price of a request with a long prompt.
	Long *LongPrice `json:"long,omitempty"`
}

// A LongPrice applies to all of a request whose prompt has more than Above tokens.
type LongPrice struct {
	Above int `json:"above"`
	Price
}

// What writing to the cache costs, as a multiple of the price of input.
const (
	usualWriteFactor = 1.25 // at Anthropic and OpenAI
	hourWriteFactor  = 2    // at Anthropic, for an entry that lasts an hour
)

// Cost returns what one request costs at this price.
func (p Price) Cost(u wire.Usage) float64 {
	if p.Long != nil && u.Prompt > p.Long.Above {
		return p.Long.Cost(u)
	}
	write := usualWriteFactor * p.Input
	if p.Write != nil {
		write = *p.Write
	}
	plainInput := max(0, u.Prompt-u.Cached-u.Written)
	writtenBriefly := max(0, u.Written-u.WrittenForAnHour)
	perMillion := float64(plainInput)*p.Input +
		float64(u.Cached)*p.Cached +
		float64(writtenBriefly)*write +
		float64(u.WrittenForAnHour)*hourWriteFactor*p.Input +
		float64(u.Completion)*p.Output
	return perMillion / 1e6
}

// Prices holds the prices that are known, by model. The zero value knows none.
type Prices struct {
	named  map[string]Price // from --price MODEL=...
	anyone *Price           // from a --price that names no model
	listed map[string]Price // from --prices FILE
}

// OnePrice returns the prices in which every model costs p, which may be nil.
func OnePrice(p *Price) Prices { return Prices{anyone: p} }

// Given reports whether there is any price.
func (ps Prices) Given() bool { return ps.anyone != nil || ps.PerModel() }

// PerModel reports whether models may differ in price.
func (ps Prices) PerModel() bool { return len(ps.named)+len(ps.listed) > 0 }

// For returns the price of a model that goes by any of the names, or nil. A price
// that the user gave for it comes first, then one for any model, then the list's.
func (ps Prices) For(names ...string) *Price {
	if named := lookUp(ps.named, names); named != nil {
		return named
	}
	if ps.anyone != nil {
		return ps.anyone
	}
	return lookUp(ps.listed, names)
}

// Cost returns what one request to the requested model cost, and whether that
// is known. A cost that the provider reported wins over any price.
func (ps Prices) Cost(requested, served string, u wire.Usage) (cost float64, known bool) {
	if u.Cost != nil {
		return *u.Cost, true
	}
	if price := ps.For(requested, served); price != nil {
		return price.Cost(u), true
	}
	return 0, false
}

var snapshotDate = regexp.MustCompile(`[-@](\d{4}-\d\d-\d\d|\d{8})$`)

// lookUp finds a model by its name as it is, or else without a prefix such as
// "openai/", or else without a snapshot's date too.
func lookUp(prices map[string]Price, names []string) *Price {
	if len(prices) == 0 {
		return nil
	}
	for _, name := range names {
		name = strings.ToLower(name)
		bare := path.Base(name)
		for _, form := range []string{name, bare, snapshotDate.ReplaceAllString(bare, "")} {
			if price, found := prices[form]; found {
				return &price
			}
		}
	}
	return nil
}

// ReadPrices reads the values of --price, and the file of --prices if listPath
// is not empty. Of two values for one model, the later one counts.
func ReadPrices(values []string, listPath string) (ps Prices, err error) {
	ps.named = map[string]Price{}
	for _, value := range values {
		model, amounts, hasModel := strings.Cut(value, "=")
		if !hasModel {
			model, amounts = "", value
		}
		model = strings.ToLower(strings.TrimSpace(model))
		price := parseAmounts(amounts)
		switch {
		case price == nil || hasModel && model == "":
			return Prices{}, fmt.Errorf("--price must be [MODEL=]IN,OUT[,CACHED[,WRITE]] per million tokens, such as 0.15,0.60, not %q", value)
		case hasModel:
			ps.named[model] = *price
		default:
			ps.anyone = price
		}
	}
	if listPath != "" {
		ps.listed, err = loadPriceList(listPath)
	}
	return ps, err
}

// maxPrice keeps a cost from overflowing to infinity.
const maxPrice = 1e9

// isPrice is false for NaN too.
func isPrice(amount float64) bool { return 0 <= amount && amount <= maxPrice }

// parseAmounts reads IN,OUT[,CACHED[,WRITE]], or returns nil. Without CACHED,
// cached input costs the same as other input.
func parseAmounts(text string) *Price {
	var amounts []float64
	for field := range strings.SplitSeq(text, ",") {
		amount, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || !isPrice(amount) {
			return nil
		}
		amounts = append(amounts, amount)
	}
	if len(amounts) < 2 || len(amounts) > 4 {
		return nil
	}
	price := &Price{Input: amounts[0], Output: amounts[1], Cached: amounts[0]}
	if len(amounts) > 2 {
		price.Cached = amounts[2]
	}
	if len(amounts) > 3 {
		price.Write = &amounts[3]
	}
	return price
}
