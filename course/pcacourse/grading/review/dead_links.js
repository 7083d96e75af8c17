// Formgrader's links to what the review server refuses: live notebooks, and the page of converters.

linkTo = () => (_, link) =>
  $(link).tooltip("destroy").removeAttr("title data-toggle data-original-title")
    .css({ color: "inherit", textDecoration: "none" })[0];

$(() => $("a[href$='/formgrader/manage_assignments']").closest("li").remove());
