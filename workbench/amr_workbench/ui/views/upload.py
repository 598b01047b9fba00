"""The upload page: preview files, import them, manage systems, and run."""

from dataclasses import dataclass, field, replace
from itertools import count

import streamlit as st

from amr_workbench.errors import WorkbenchError, counted
from amr_workbench.notation.formats import is_record_file
from amr_workbench.options import PAIRINGS
from amr_workbench.runtime.parallel import Progress
from amr_workbench.ui import background, navigation, session
from amr_workbench.ui.address import NEW_CORPUS, Address, Page
from amr_workbench.ui.import_form import ImportForm, Upload, uploads_in
from amr_workbench.ui.job_queue import Job, Outcome, Status
from amr_workbench.ui.views import running, systems
from amr_workbench.ui.widgets import (
    explaining_errors,
    in_page_words,
    notice,
    paragraph,
    progress_bar,
    table,
    title,
)
from amr_workbench.workspace.importing import Imported, checked_name
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.workspace import Workspace


@dataclass(frozen=True)
class _Sent:
    form: ImportForm
    job: Job


@dataclass(frozen=True)
class _Preview:
    """What importing would do or why it cannot, for as long as `inputs` stay the same."""

    inputs: object
    result: Imported | WorkbenchError


@dataclass
class _Uploading:
    """The page holds the files itself. Streamlit's drop zone cannot be filled again."""

    form: ImportForm = field(default_factory=ImportForm)
    new_corpus: str | None = None
    # Counts up to give the drop zone a new key, which empties it.
    drops: int = 0
    preview: _Preview | None = None
    # The forms of imports that have not succeeded yet, in case they do not.
    sent: list[_Sent] = field(default_factory=list)


def show(workspace: Workspace, info: CorpusInfo | None) -> None:
    """`info` is the corpus to add to, or None for a new one."""
    state, names = session.state(_Uploading), workspace.corpora()
    _follow_imports(state, info, names)
    with st.container(horizontal=True):
        corpus = _choose_corpus(state, info, names)
    with st.container(border=True):
        title("Add files", "one for each parser: Penman, UMR, JSON Lines, CSV or TSV, plain or .gz")
        _drop_zone(state)
        if state.form.uploads:
            _edit_form(state)
            # Above the preview, so that it stays put while a click commits a text box.
            is_clicked = st.button("Import", f"import-{state.form.key}", type="primary")
        if info is None and corpus in names:
            taken = f"There is a corpus {corpus} already. Choose it above, or another name."
            notice(taken, "warning")
        elif state.form.uploads:
            with explaining_errors():
                _import_or_preview(workspace, state, info, corpus, is_clicked=is_clicked)
    if info:
        with st.container(border=True):
            systems.show(workspace, info)
        with st.container(border=True):
            running.show(workspace, info, navigation.current())


def _follow_imports(state: _Uploading, info: CorpusInfo | None, names: list[str]) -> None:
    """Opens a corpus that has just been made, and gives back the files of a failed import."""
    for sent in [each for each in state.sent if each.job.finished.is_set()]:
        corpus = sent.job.corpus
        if sent.job.status is Status.SUCCEEDED:
            state.sent.remove(sent)
            if corpus == (state.new_corpus or "").strip():
                state.new_corpus = None
                if info is None and corpus in names:
                    navigation.go(Address(Page.UPLOAD, corpus))
                    st.rerun()
        elif not state.form.uploads:
            state.sent.remove(sent)
            state.form = sent.form


def _choose_corpus(state: _Uploading, info: CorpusInfo | None, names: list[str]) -> str:
    st.selectbox(
        "Corpus",
        [NEW_CORPUS, *names],
        format_func=lambda name: name or "(a new corpus)",
        width=260,
        **navigation.bound(
            "target", info.name if info else NEW_CORPUS, lambda _, name: Address(Page.UPLOAD, name)
        ),
    )
    if info:
        return info.name
    if state.new_corpus is None:
        state.new_corpus = next(name for n in count(1) if (name := f"corpus {n}") not in names)
    state.new_corpus = st.text_input(
        "Name of the new corpus", state.new_corpus, key="new-corpus", width=260
    )
    return state.new_corpus.strip()


def _drop_zone(state: _Uploading) -> None:
    key = f"files-{state.drops}"

    def take_files() -> None:
        if key != f"files-{state.drops}":
            return
        files = st.session_state[key]
        added = [each for file in files for each in uploads_in(file.name, file.getvalue())]
        if added:
            state.form = replace(state.form, uploads=(*state.form.uploads, *added))
            state.drops += 1

    st.file_uploader(
        "Files",
        accept_multiple_files=True,
        key=key,
        on_change=take_files,
        label_visibility="collapsed",
    )


def _edit_form(state: _Uploading) -> None:
    form, rules = state.form, [None, *PAIRINGS]
    with st.container():
        uploads = tuple(_edit_upload(state, upload) for upload in form.uploads)
    with st.container(horizontal=True, vertical_alignment="center"):
        state.form = replace(
            form,
            uploads=uploads,
            pair_by=st.selectbox(
                "Pair by",
                rules,
                rules.index(form.pair_by),
                format_func=lambda rule: f"Pair by {rule or 'the first rule that fits'}",
                key=f"pair-by-{form.key}",
                label_visibility="collapsed",
                width=260,
            ),
            repair=st.checkbox(
                "Repair graphs with a slip that has one sensible reading",
                form.repair,
                f"repair-{form.key}",
            ),
            replace=st.checkbox(
                "Replace systems of the same name", form.replace, f"replace-{form.key}"
            ),
            extend=st.checkbox(
                "Extend the corpus with other sentences", form.extend, f"extend-{form.key}"
            ),
        )


def _edit_upload(state: _Uploading, upload: Upload) -> Upload:
    def leave_out() -> None:
        kept = tuple(each for each in state.form.uploads if each.key != upload.key)
        state.form = replace(state.form, uploads=kept)

    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.text_input(
            "System name",
            upload.name,
            key=f"name-{upload.key}",
            label_visibility="collapsed",
            width=260,
        )
        is_gold = st.checkbox("Gold", upload.is_gold, f"gold-{upload.key}")
        column = upload.column
        if is_record_file(upload.file):
            column = st.text_input(
                "Field",
                column,
                placeholder="Field with the graphs",
                key=f"field-{upload.key}",
                label_visibility="collapsed",
                width=200,
            )
        paragraph(upload.file)
        st.button("Leave out", f"leave-out-{upload.key}", type="tertiary", on_click=leave_out)
    return replace(upload, name=name, is_gold=is_gold, column=column)


def _import_or_preview(
    workspace: Workspace,
    state: _Uploading,
    info: CorpusInfo | None,
    corpus: str,
    *,
    is_clicked: bool,
) -> None:
    corpus = checked_name(corpus)
    state.form.check()
    inputs = (corpus, info.systems if info else [], state.form)
    preview = state.preview if state.preview and state.preview.inputs == inputs else None
    # A click does not wait for a new preview: the import makes the same checks before it stores.
    if is_clicked and not (preview and isinstance(preview.result, WorkbenchError)):
        _start_import(workspace, state, corpus)
        st.rerun()
    if preview is None:
        preview = state.preview = _Preview(inputs, _try_import(workspace, state.form, corpus))
    if isinstance(preview.result, WorkbenchError):
        notice(in_page_words(preview.result), "error")
    else:
        _show_preview(preview.result)


def _try_import(workspace: Workspace, form: ImportForm, corpus: str) -> Imported | WorkbenchError:
    try:
        with progress_bar("Reading") as progress:
            return form.send(workspace, corpus, progress, preview=True)
    except WorkbenchError as error:
        return error


def _show_preview(preview: Imported) -> None:
    size = counted(preview.sentences, "sentence")
    title("Preview", f"nothing is stored yet; the corpus would have {size}")
    table(*preview.cells())
    for problem in preview.problems:
        if problem.line is None:
            notice(in_page_words(problem), "warning")
    placed = [
        [problem.file, problem.line, in_page_words(problem.message)]
        for problem in preview.problems
        if problem.line is not None
    ]
    if placed:
        title("Problems", "an unreadable graph keeps its place, and its parser abstains")
        table(["File", "Line", "Problem"], placed)


def _start_import(workspace: Workspace, state: _Uploading, corpus: str) -> None:
    form = state.form
    names = ", ".join(upload.name for upload in form.uploads)

    def task(progress: Progress) -> Outcome:
        done = form.send(workspace, corpus, progress, preview=False)
        message = f"Imported {names}. {done.corpus} has {counted(done.sentences, 'sentence')}."
        if done.problems:
            problems = counted(len(done.problems), "problem")
            message += f" The files have {problems}, starting with {done.problems[0]}"
        return Outcome(message)

    job = Job(f"The import of {names} into {corpus}", corpus, task)
    background.start(workspace, job, request=(corpus, form))
    state.form, state.preview = ImportForm(), None
    state.sent.append(_Sent(form, job))
