<configuration>
<property><name>mapred.mapper.new-api</name><value>true</value></property>
<property><name>mapreduce.framework.name</name><value>yarn</value></property>
<property><name>mapreduce.job.user.name</name><value>etl</value></property>
<property><name>fs.default.name</name><value>file:///</value></property>
<property><name>mapreduce.job.dir</name><value>/tmp/hadoop-yarn/staging/etl/.staging/job_1766620800000_0042</value></property>
</configuration>
