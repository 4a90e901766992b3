package wire

import "github.com/tidwall/gjson"

// indexedParts holds the parts of an answer whose events each name a part by number.
type indexedParts struct {
	list    []*accumulator // in the order in which they began
	byIndex map[int64]*accumulator
}

// at returns the part with the given number, and starts it if it is new.
func (p *indexedParts) at(index gjson.Result) *accumulator {
	if p.byIndex == nil {
		p.byIndex = map[int64]*accumulator{}
	}
	part := p.byIndex[index.Int()]
	if part == nil {
		part = new(accumulator)
		p.byIndex[index.Int()] = part
		p.list = append(p.list, part)
	}
	return part
}

// appendAll adds the parts of an answer that was not streamed.
func (p *indexedParts) appendAll(parts gjson.Result) {
	for part := range elements(parts) {
		p.list = append(p.list, &accumulator{raw: part.Raw})
	}
}
