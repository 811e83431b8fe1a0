package country

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"onceward/internal/testkit"
)

func TestEverySpellingOfACountryIsItsCode(t *testing.T) {
	for want, spellings := range map[string][]string{
		"DE": {"de", " DE ", "DEU", "germany", "Deutschland"}, "GB": {"UK", "uk", "U.K.", "United Kingdom", "Great Britain"},
		"US": {"USA", "U.S.A.", "United States of America"}, "CZ": {"Czech Republic", "Czechia", "Cesko"}, "IE": {"EIRE", "Éire"},
		"CH": {"Schweiz", "Suisse", "SVIZZERA"}, "AT": {"Österreich", "OSTERREICH"}, "TR": {"TÜRKİYE", "Turkey"}, "GR": {"ΕΛΛΑΔΑ"}, "JP": {"日本"},
		"NL": {"The Netherlands"}, "KN": {"St Kitts and Nevis"}, "CI": {"Cote d'Ivoire"}, "ST": {" st"},
		"ATLANTIS": {" Atlantis"}, "CONGO": {"Congo"}, "SAINT": {"Saint"}, "": {"", " "},
	} {
		for _, spelling := range spellings {
			testkit.Equal(t, spelling, Code(spelling), want)
		}
	}
}

// Earlier releases kept a country in capitals, and the upgrade finds its code from that.
func TestEveryNameLeadsToItsOwnCountryInCapitalsToo(t *testing.T) {
	for line := range strings.Lines(names) {
		spellings := strings.Split(strings.TrimSpace(line), "|")
		for _, spelling := range spellings[1:] {
			if !strings.HasPrefix(line, "#") {
				testkit.Equal(t, spelling, Code(spelling)+Code(strings.ToUpper(spelling)), spellings[0]+spellings[0])
			}
		}
	}
}

func TestTheTableChangesOnlyWithAMigration(t *testing.T) {
	testkit.Equal(t, "the sum of names.txt", fmt.Sprintf("%.8x", sha256.Sum256([]byte(names))), "c1fc3647f82c7a91")
}
