package consent

import (
	"net"
	"net/url"
	"strings"
	"unicode"
)

// destination is where the browser takes the client's code, in a player's words.
type destination struct {
	name, warning string
}

func destinationOf(redirect string) destination {
	to, err := url.Parse(redirect)
	if err != nil {
		to = &url.URL{}
	}
	switch host := strings.ToLower(to.Hostname()); {
	case to.Scheme != "http" && to.Scheme != "https":
		return destination{"An app on this device",
			"Whichever app opens " + to.Scheme + ": links will get this access. Allow only if you have just asked that app to connect."}
	case host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback():
		return destination{"A program on this device",
			"Any program here could be the one that asks. Allow only if you have just asked yours to connect."}
	default:
		return destination{name: plainHost(host)}
	}
}

// plainHost escapes letters that could pass for others.
func plainHost(host string) string {
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		return url.PathEscape(host)
	}
	return host
}
