package bench

import (
	"bytes"
	"io"
	"mime/multipart"
	"slices"

	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/uploads"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web/console"
)

func (s *section) shelf(v *console.Visit) uploads.Shelf {
	return uploads.Shelf{Store: s.store, Tenant: v.Tenant, Game: v.Game.ID}
}

func (s *section) listUploads(v *console.Visit) error { return s.renderUploads(v, nil) }

func (s *section) renderUploads(v *console.Visit, problem error) error {
	rows, err := s.shelf(v).List(v.Context())
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: "Uploaded results", Problem: problem}, uploadsPage(v, rows))
}

func (s *section) upload(v *console.Visit) error {
	var id string
	data, err := postedResults(v)
	if err == nil {
		err = s.alone(v, func() (err error) {
			id, err = s.shelf(v).Add(v.Context(), data)
			return err
		})
	}
	if err != nil {
		return s.renderUploads(v, err)
	}
	v.Target(id)
	return v.Done("The results are uploaded.", v.Path(name, "uploads", id))
}

// postedResults takes the only file of a form, or of a whole folder the one results.json.
func postedResults(v *console.Visit) ([]byte, error) {
	var posted []*multipart.FileHeader
	if form := v.R.MultipartForm; form != nil {
		posted = form.File["results"]
	}
	if len(posted) > 1 {
		posted = slices.DeleteFunc(slices.Clone(posted), func(f *multipart.FileHeader) bool { return f.Filename != results.ResultsFile })
	}
	if len(posted) != 1 {
		return nil, fault.New(fault.Invalid, "choose a results.json, or a folder that has exactly one")
	}
	file, err := posted[0].Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func (s *section) showUpload(v *console.Visit) error {
	id := v.Param("upload")
	added, err := s.shelf(v).Added(v.Context(), id)
	if err != nil {
		return err
	}
	r, err := s.report(v, id, func() (*report, error) {
		computed, err := s.shelf(v).Get(v.Context(), id)
		if err != nil {
			return nil, err
		}
		return newReport(computed)
	})
	if err != nil {
		return err
	}
	return v.Render(console.Page{Title: r.Title(), Data: r.Summary}, uploadPage(v, id, added, r))
}

func (s *section) deleteUpload(v *console.Visit) error {
	if err := s.shelf(v).Delete(v.Context(), v.Param("upload")); err != nil {
		return err
	}
	return v.Done("The upload is deleted.", v.Path(name, "uploads"))
}

func (s *section) exportUpload(v *console.Visit, _ bool, send func(string, io.Reader) error) error {
	var files []results.File
	err := s.alone(v, func() error {
		computed, err := s.shelf(v).Get(v.Context(), v.Param("upload"))
		if err == nil {
			files, err = computed.Files()
		}
		return err
	})
	for i := 0; i < len(files) && err == nil; i++ {
		err = send(files[i].Name, bytes.NewReader(files[i].Data))
	}
	return err
}
