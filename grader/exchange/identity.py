"""Everything that a submission says about whose it is."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Identity:
    ids: tuple[str, ...] = ()  # school ids and logins as typed; a sheet code may stand in for one
    emails: tuple[str, ...] = ()
    name: str = ""
    codes: tuple[str, ...] = ()  # whatever looks like a sheet code
    canvas_id: str = ""
    moodle_id: str = ""
    uploader: str = ""  # the name in a Canvas or Moodle download
    file_names: tuple[str, ...] = ()  # the file's stem and its folder, used where nothing else tells
    version: str = ""  # of the exam, as it was typed

    @property
    def says_who(self) -> bool:
        return bool(
            self.ids or self.emails or self.name or self.codes or self.canvas_id or self.moodle_id or self.uploader
        )

    @property
    def version_letter(self) -> str:
        """`B` for "Version b" too."""
        return "".join(self.version.upper().split()[-1:])

    @property
    def is_account(self) -> bool:
        """Whether it comes from a Canvas or Moodle download, where the student had to log in."""
        return bool(self.uploader)

    def __str__(self) -> str:
        parts = (*self.ids, *self.emails, self.name, self.uploader, *self.codes)
        return ", ".join(dict.fromkeys(filter(None, parts)))
