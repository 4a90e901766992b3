// Package tfidf measures how similar the wording of tools is.
//
// [Fit] turns each tool into a vector of the terms in its name, description and
// parameter names. [Dot] and [Pairs] give the cosine of two vectors, from 0 (no
// terms shared) to 1 (the same terms).
//
// A term's weight is count × (ln((1+n)/(1+df)) + 1), where df of the n tools
// contain it. A vector stores only the terms that it has, so memory grows in
// proportion to the text.
package tfidf

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/tidwall/gjson"
	"gonum.org/v1/gonum/floats"

	"github.com/tooltape/tooltape/catalog"
)

// A Vector holds the weights of the terms in one text, sorted by term id.
type Vector struct {
	ids     []int
	weights []float64
}

// A Space holds the vectors of one set of tools, and how rare each term is
// among them.
type Space struct {
	// Tools has a unit vector for each tool. It is empty for a tool with no terms.
	Tools []Vector

	ids map[string]int // the id of each term
	idf []float64      // the inverse document frequency of each term, by id
}

// Fit builds the space of tools.
func Fit(tools []catalog.Tool) *Space {
	s := &Space{ids: map[string]int{}}
	toolsWithTerm := map[int]float64{}
	for _, tool := range tools {
		terms := append(Terms(tool.Name), Terms(tool.Description)...)
		for name := range gjson.GetBytes(tool.Parameters, "properties").ForEach {
			terms = append(terms, Terms(name.Str)...)
		}
		for _, term := range terms {
			if _, known := s.ids[term]; !known {
				s.ids[term] = len(s.ids)
			}
		}
		counts := s.count(terms)
		for _, id := range counts.ids {
			toolsWithTerm[id]++
		}
		s.Tools = append(s.Tools, counts)
	}
	for id := range len(s.ids) {
		s.idf = append(s.idf, math.Log(float64(1+len(tools))/(1+toolsWithTerm[id]))+1)
	}
	for _, counts := range s.Tools {
		s.weigh(counts)
	}
	return s
}

// Vector returns the unit vector of other text, such as a query. It ignores
// terms that no tool has.
func (s *Space) Vector(text string) Vector {
	v := s.count(Terms(text))
	s.weigh(v)
	return v
}

// count returns how often each known term occurs in terms.
func (s *Space) count(terms []string) Vector {
	counts := map[int]float64{}
	for _, term := range terms {
		if id, known := s.ids[term]; known {
			counts[id]++
		}
	}
	return vectorOf(counts)
}

// weigh turns counts into a unit vector of TF-IDF weights, in place.
func (s *Space) weigh(counts Vector) {
	for i, id := range counts.ids {
		counts.weights[i] *= s.idf[id]
	}
	floats.Scale(1/floats.Norm(counts.weights, 2), counts.weights)
}

func vectorOf(weights map[int]float64) Vector {
	v := Vector{slices.Sorted(maps.Keys(weights)), make([]float64, len(weights))}
	for i, id := range v.ids {
		v.weights[i] = weights[id]
	}
	return v
}

// Sum adds vectors. Dot(v, Sum(group)) is the sum of v's cosines with the
// members of group, so their mean takes only one [Dot].
func Sum(vectors []Vector) Vector {
	sum := map[int]float64{}
	for _, v := range vectors {
		for i, id := range v.ids {
			sum[id] += v.weights[i]
		}
	}
	return vectorOf(sum)
}

// Dot returns the dot product of a and b. For unit vectors, that is their cosine.
func Dot(a, b Vector) float64 {
	if len(a.ids) > len(b.ids) {
		a, b = b, a
	}
	dot := 0.0
	for i, id := range a.ids {
		if j, found := slices.BinarySearch(b.ids, id); found {
			dot += a.weights[i] * b.weights[j]
		}
	}
	return dot
}

// A Pair is the cosine of the vectors at indexes A and B, where A < B.
type Pair struct {
	A, B   int
	Cosine float64
}

// Pairs yields the cosine of every pair of vectors. To save time it visits only
// the terms that a pair shares. To save memory it holds the cosines of one
// vector at a time.
func Pairs(vectors []Vector) iter.Seq[Pair] {
	type posting struct {
		vector int
		weight float64
	}
	return func(yield func(Pair) bool) {
		earlier := map[int][]posting{} // by term id: the earlier vectors that have the term
		row := make([]float64, len(vectors))
		for b, v := range vectors {
			clear(row[:b])
			for i, id := range v.ids {
				postings := earlier[id]
				for _, p := range postings {
					row[p.vector] += p.weight * v.weights[i]
				}
				earlier[id] = append(postings, posting{b, v.weights[i]})
			}
			for a, cosine := range row[:b] {
				if !yield(Pair{a, b, cosine}) {
					return
				}
			}
		}
	}
}
