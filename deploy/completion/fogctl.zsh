#compdef fogctl fogd fogload
# Completes from what each program's --help prints, so it is never out of date.

local program=${(Q)words[1]/#\~/$HOME} command line name action i
local -a help verbs specs match mbegin mend

help=(${(f)"$(_call_program help ${(q)program} --help 2>/dev/null)"})
if [[ $service == fogctl ]]; then
  for line in $help; do
    [[ $line == (#b)'  '([a-z][a-z-]#)' '##([A-Z]*) ]] && verbs+=("$match[1]:$match[2]")
  done
  for (( i = 2; i < CURRENT; i++ )); do
    if (( ${verbs[(I)${(b)words[i]}:*]} && ! ${help[(I)  ${(b)words[i-1]} [A-Z]*]} )); then
      command=$words[i]
      help=(${(f)"$(_call_program help ${(q)program} help $command)"})
      break
    fi
  done
fi

for line in $help; do
  [[ $line == (#b)'  '((-[a-z-]##', ')#--[a-z-]##)(' '[A-Z][A-Z:,]#|)(' '##(*)|) ]] || continue
  local names=$match[1] value=${${match[3]# }//:/\\:} meaning=$match[5]
  case $value:$meaning in
    (FILE:*) action=_files ;;
    (DIR:*) action='_files -/' ;;
    (*': '([a-z0-9-]##', ')#[a-z0-9-]##' or '[a-z0-9-]##)
      action="(${${${meaning##*: }//,/}/ or / })" ;;
    (*) action=' ' ;;
  esac
  for name in ${(s:, :)names}; do
    [[ -n $value && $name == --* ]] && name+='='
    specs+=("*${name}[${meaning//(#m)[\[\]]/\\$MATCH}]${value:+:$value:$action}")
  done
done

if [[ $service == fogctl ]]; then
  if [[ -z $command || $command == help ]]; then
    specs+=('*:command:{_describe command verbs}')
  elif [[ $help[1] == (#b)*[\ \[]([a-z]##'|'[a-z\|]##)([\ \]]*|) ]]; then
    specs+=("*:kind:(${match[1]//\|/ })")
  elif [[ ${help[1]%% -*} == *(FILE|PATH)* ]]; then
    specs+=('*:file:_files')
  else
    specs+=('*: :')
  fi
fi
_arguments : $specs
