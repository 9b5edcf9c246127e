package bench

import (
	"archive/zip"
	"io"
	"path"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web/console"
)

// An exporter gives each file of what the visit's path names.
type exporter func(v *console.Visit, replays bool, send func(name string, data io.Reader) error) error

// download sends one file. Whatever its kind, a browser only saves it.
func download(export exporter) console.Handler {
	return func(v *console.Visit) error {
		wanted, found := v.Param("*"), false
		return v.Download(path.Base(wanted), "application/octet-stream", func(w io.Writer) error {
			err := export(v, false, func(name string, data io.Reader) (err error) {
				if name == wanted {
					found = true
					_, err = io.Copy(w, data)
				}
				return err
			})
			if err == nil && !found {
				return fault.New(fault.NotFound, "these results have no such file")
			}
			return err
		})
	}
}

// archive sends the folder that `seatline bench` would write.
func archive(export exporter) console.Handler {
	return func(v *console.Visit) error {
		folder := v.Param("series") + v.Param("upload")
		return v.Download(folder+".zip", "application/zip", func(w io.Writer) error {
			out := zip.NewWriter(w)
			err := export(v, v.Query("replays") != "", func(name string, data io.Reader) error {
				file, err := out.CreateHeader(&zip.FileHeader{Name: folder + "/" + name, Method: zip.Deflate, Modified: time.Now()})
				if err == nil {
					_, err = io.Copy(file, data)
				}
				return err
			})
			if err != nil {
				return err
			}
			return out.Close()
		})
	}
}
