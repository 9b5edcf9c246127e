package members_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service/servicetest"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console/consoletest"
	"github.com/seatline/seatline/web/webtest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }

func TestKeysAndMembers(t *testing.T) {
	c := consoletest.Start(t)
	admin, viewer, other, studio := c.Admin(), c.Viewer(), c.Other("bolt"), c.Studio.Tenant.Studio
	stranger, marked := other.Admin(), url.Values{"name": {consoletest.Marked}}

	t.Run("a key", func(t *testing.T) {
		studios := tenants.New(c.Service.Store)
		assert.Contains(t, admin.Get(c.URL("members")).Press("create", nil).Text("problem"), "A name is")
		text := admin.Get(c.URL("members")).Press("create", marked).Text("secret")
		key, err := studios.Authenticate(t.Context(), text)
		require.NoError(t, err)
		list := admin.Get(c.URL("members"))
		assert.NotContains(t, list.Source, text)
		assert.False(t, list.Follow("env-live").Has(key.KeyID))
		assert.Equal(t, http.StatusNotFound, other.Post(stranger, "members/keys/"+key.KeyID+"/revoke", nil).Status)
		assert.Contains(t, list.Press("revoke-"+key.KeyID, nil).Text(key.KeyID), "Revoked")
		_, err = studios.Authenticate(t.Context(), text)
		require.Error(t, err)

		first, err := studios.Authenticate(t.Context(), c.Studio.Key)
		require.NoError(t, err)
		assert.Contains(t, list.Press("revoke-"+first.KeyID, nil).Text("error"), "last test key")
	})

	t.Run("a member", func(t *testing.T) {
		link := admin.Get(c.URL("members/people")).Press("create", marked).Text("secret")
		twice := admin.Get(c.URL("members/people")).Press("create", marked)
		assert.Equal(t, []string{"A member already has this name.", consoletest.Marked}, []string{twice.Text("problem"), twice.Values().Get("name")})
		all, err := c.Operators().Members(t.Context(), studio)
		require.NoError(t, err)
		self, id, list := all[0].ID, all[2].ID, admin.Get(c.URL("members/people"))
		for _, action := range []string{"invite", "role", "remove"} {
			assert.Equal(t, http.StatusNotFound, other.Post(stranger, "members/people/"+id+"/"+action, url.Values{"role": {"admin"}}).Status)
		}
		fresh, member := list.Press("invite-"+id, nil).Text("secret"), webtest.NewVisitor(t)
		assert.Equal(t, http.StatusNotFound, member.Get(link).Status)
		member.Get(fresh).Press("accept", nil)
		assert.False(t, member.Get(c.URL("members")).Has("create"))
		assert.Contains(t, list.Press("remove-"+self, nil).Text("error"), "last admin")
		list.Press("role-"+id, nil)
		assert.True(t, member.Get(c.URL("members")).Has("create"))
		assert.Zero(t, member.Get(c.URL("members/people")).Count("img"))
		list.Press("remove-"+id, nil)
		assert.Equal(t, http.StatusUnauthorized, member.Get(c.URL("members")).Status)
	})

	t.Run("a token", func(t *testing.T) {
		script := webtest.NewVisitor(t)
		made := admin.Get(c.URL("members/tokens")).Press("create", url.Values{"name": marked["name"], "role": {"admin"}})
		script.Header.Set("Authorization", "Bearer "+made.Text("secret"))
		var listed struct {
			Tokens []operators.Token `json:"tokens"`
		}
		require.NoError(t, json.Unmarshal([]byte(script.Get(c.URL("members/tokens")).Source), &listed))
		id := listed.Tokens[0].ID
		assert.Contains(t, script.Post(c.URL("members/people"), url.Values{"name": {"heir"}, "role": {"admin"}}).Source, "cannot change keys")
		assert.Equal(t, http.StatusNotFound, other.Post(stranger, "members/tokens/"+id+"/revoke", nil).Status)
		for _, page := range []string{"members", "members/people", "members/tokens", "audit?action=members."} {
			seen := viewer.Get(c.URL(page))
			assert.Zero(t, seen.Count("img"), page)
			assert.NotContains(t, seen.Source, `method="post"`, page)
			assert.NotRegexp(t, `sl_\w+_st_`, seen.Source, page)
		}
		made.Follow("back").Press("revoke-"+id, nil)
		assert.Equal(t, http.StatusUnauthorized, script.Get(c.URL("members/tokens")).Status)
	})
}
