"""Sphinx's settings."""

project = html_title = "Backpropagation, from one neuron up"
extensions = ["myst_nb", "tools.website.formulas"]
smartquotes = False

nb_execution_mode = "off"  # the lessons are stored with their outputs
nb_code_prompt_hide = "Hide the code"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4

html_theme = "sphinx_book_theme"
html_theme_options = {
    "footer_content_items": [],
    "navbar_persistent": [],
    "pygments_dark_style": "github-dark",
    "navigation_with_keys": False,  # the arrow keys belong to the sliders
    "search_bar_text": "Search the course",
    "toc_title": "On this page",
    "use_download_button": False,
    "use_fullscreen_button": False,
}
html_context = {"default_mode": "auto"}
html_static_path = ["static"]
html_css_files = ["course.css"]
html_js_files = [("live.js", {"defer": "defer"})]
html_show_search_summary = False  # it fetches each page, which a site opened from disk cannot do
html_copy_source = html_use_index = False
