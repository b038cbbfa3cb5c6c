#include "io/report/shell.hpp"

#include <fmt/core.h>

#include "io/report/markup.hpp"
#include "io/report/style.hpp"
#include "io/results/folder.hpp"

namespace kaname::report {

void Shell::add(std::string_view title, const std::string& html) {
  if (html.empty()) return;
  links_ += fmt::format(R"(<a href="#{0}">{0}</a>)", title);
  chapters_ += fmt::format("<section id=\"{0}\"><h2>{0}</h2>\n{1}</section>\n", title, html);
}

std::string Shell::html(std::string_view title, std::string_view outline, std::string_view top,
                        std::string_view version) const {
  std::string list = "<ul class=\"headlines\">";
  for (const auto& [label, value, unit, remark] : headlines) {
    list += fmt::format("<li>{}<p><b>{}</b> {}</p><small>{}</small>", escaped(label), escaped(value),
                        escaped(unit), escaped(remark));
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{8}">
<title>{0}</title><style>{1}</style></head>
<body><header><h1>{0}</h1><p>{2}</p></header>
<nav>{3}</nav>
{4}{5}{6}<footer>Run by kaname {7}. The numbers behind this page are in the files beside it.</footer></body></html>
)",
                     escaped(title), style_sheet, escaped(outline), links_, top, list + "</ul>\n", chapters_,
                     escaped(version), results::report_page.mark);
}

}  // namespace kaname::report
